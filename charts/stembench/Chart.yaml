apiVersion: v2
name: stembench
description: Runs stembench studies as Argo workflows.
type: application
version: 0.1.0
appVersion: 0.1.0
