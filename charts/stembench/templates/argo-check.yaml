{{- /* Makes nothing. It stops an install beside an Argo that could not run the workflow. */}}

{{- /* Helm cannot catch a refused lookup, but its error quotes this name. */}}
{{- define "If you may not list Deployments in every namespace, set argo.version" -}}
{{- $versions := list }}{{ $layouts := list }}
{{- range $deployment := (lookup "apps/v1" "Deployment" "" "").items }}
{{- range $container := $deployment.spec.template.spec.containers }}
{{- with regexFind `workflow-controller:v?[0-9]+\.[0-9]+` $container.image }}
{{- $version := last (splitList ":" .) }}
{{- $versions = append $versions $version }}
{{- $config := dict }}
{{- if semverCompare ">=4.1" $version }}
{{- $given := regexFind `--configmap[= ]\S+` (join " " $container.args) }}
{{- $name := regexReplaceAll `^--configmap.` $given "" | default "workflow-controller-configmap" }}
{{- $data := (lookup "v1" "ConfigMap" $deployment.metadata.namespace $name).data | default dict }}
{{- $config = (fromYaml ($data.config | default "")).initlessPod | default (fromYaml ($data.initlessPod | default "")) }}
{{- end }}
{{- $layouts = append $layouts ($config.enabled | default false) }}
{{- end }}
{{- end }}
{{- end }}
{{- dict "versions" $versions "initless" $layouts | toJson }}
{{- end }}

{{- $argo := .Values.argo | default dict }}
{{- $found := dict }}
{{- if $argo.version }}
{{- $found = dict "versions" (list (regexFind `[0-9]+\.[0-9]+` $argo.version)) }}
{{- else if .Release.IsInstall }}
{{- $found = include "If you may not list Deployments in every namespace, set argo.version" . | fromJson }}
{{- end }}

{{- /* Of several controllers, any may be the one that is meant. */}}
{{- $fits := empty $found.versions }}
{{- range $found.versions }}{{ $fits = or $fits (semverCompare ">=3.7" .) }}{{ end }}
{{- if not $fits }}
{{- fail (printf "stembench needs Argo Workflows 3.7 or later, and this is %s. Upgrade Argo." (join ", " $found.versions)) }}
{{- end }}
{{- if and $found.initless (not (has ($argo.initlessPod | default false) $found.initless)) }}
{{- fail (printf "Set argo.initlessPod=%t, as Argo's controller has it." (first $found.initless)) }}
{{- end }}
