apiVersion: v2
name: stembench
description: Runs stembench studies as Argo workflows.
type: application
version: 0.2.0
appVersion: 0.2.0
