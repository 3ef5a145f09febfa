{{- define "boostyard.name" -}}
{{ (contains "boostyard" .Release.Name | ternary .Release.Name (printf "%s-boostyard" .Release.Name)) | trunc 50 | trimSuffix "-" }}
{{- end }}

{{- define "boostyard.secret" -}}
{{ .Values.existingSecret | default (include "boostyard.name" .) }}
{{- end }}

{{- define "boostyard.agentNamespace" -}}
{{ .Values.onDemandAgents.namespace | default .Release.Namespace }}
{{- end }}

{{/* Takes the root and a component's name. */}}
{{- define "boostyard.labels" -}}
app.kubernetes.io/name: boostyard
app.kubernetes.io/instance: {{ (first .).Release.Name | quote }}
app.kubernetes.io/component: {{ last . }}
{{- end }}

{{/* A map as a container's variables. */}}
{{- define "boostyard.env" -}}
{{- range $name, $value := . }}
- name: {{ $name }}
  value: {{ toString $value | quote }}
{{- end }}
{{- end }}

{{/* Takes the root, and the values that have the pod's placement and volumes. */}}
{{- define "boostyard.pod" -}}
{{- $own := last . -}}
# A Service named boostyard would otherwise set BOOSTYARD_PORT.
enableServiceLinks: false
# No fsGroup, for which the kubelet would change the group of every file on users' volumes.
securityContext:
  runAsNonRoot: true
  supplementalGroups: {{ toJson ((first .).Values.supplementalGroups | default list) }}
  seccompProfile: {type: RuntimeDefault}
imagePullSecrets: {{ toJson (first .).Values.image.pullSecrets }}
nodeSelector: {{ toJson $own.nodeSelector }}
tolerations: {{ toJson $own.tolerations }}
{{- with $own.runtimeClassName }}
runtimeClassName: {{ . }}
{{- end }}
volumes:
  - {name: home, emptyDir: {}}
  - {name: tmp, emptyDir: {}}
  {{- range $own.volumes }}
  - {{ toJson . }}
  {{- end }}
{{- end }}

{{/* Takes the same. */}}
{{- define "boostyard.container" -}}
{{- $root := first . -}}
image: "{{ $root.Values.image.repository }}:{{ $root.Values.image.tag | default $root.Chart.AppVersion }}"
imagePullPolicy: {{ $root.Values.image.pullPolicy }}
terminationMessagePolicy: FallbackToLogsOnError
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
volumeMounts:
  - {name: home, mountPath: /var/lib/boostyard}
  - {name: tmp, mountPath: /tmp}
  {{- range (last .).volumeMounts }}
  - {{ toJson . }}
  {{- end }}
{{- end }}

{{/* An agent's pod up to its arguments, which the caller lists next. */}}
{{- define "boostyard.agentPod" -}}
{{ include "boostyard.pod" (list . .Values.agents) }}
automountServiceAccountToken: false
terminationGracePeriodSeconds: {{ add .Values.agents.drainSeconds 10 }}
containers:
  - name: agent
    {{- include "boostyard.container" (list . .Values.agents) | nindent 4 }}
    envFrom: {{ toJson .Values.agents.envFrom }}
    args:
      - agent
      - --drain-timeout={{ .Values.agents.drainSeconds }}s
{{- end }}

{{- define "boostyard.agentEnv" -}}
{{- $inCluster := printf "http://%s.%s.svc:%v" (include "boostyard.name" .) .Release.Namespace .Values.service.port }}
{{- $env := dict "BOOSTYARD_URL" (.Values.agents.serviceUrl | default $inCluster) }}
{{- /* A container's env overrides its envFrom, so what is not set is left out. */}}
{{- with .Values.s3.endpoint }}{{ $_ := set $env "BOOSTYARD_S3_ENDPOINT" . }}{{ end }}
{{- with .Values.s3.region }}{{ $_ := set $env "BOOSTYARD_S3_REGION" . }}{{ end }}
{{- include "boostyard.env" (mergeOverwrite $env .Values.agents.env) }}
{{- end }}

{{/* What the service makes each job's Kubernetes Job from. */}}
{{- define "boostyard.agentJob" -}}
apiVersion: batch/v1
kind: Job
metadata:
  namespace: {{ include "boostyard.agentNamespace" . }}
  labels:
    {{- include "boostyard.labels" (list . "on-demand-agent") | nindent 4 }}
    {{- with .Values.onDemandAgents.kueueQueue }}
    kueue.x-k8s.io/queue-name: {{ quote . }}
    {{- end }}
spec:
  suspend: {{ not (empty .Values.onDemandAgents.kueueQueue) }}
  template:
    metadata:
      labels:
        {{- include "boostyard.labels" (list . "on-demand-agent") | nindent 8 }}
    spec:
      {{- include "boostyard.agentPod" . | nindent 6 }}
            {{- if .Values.onDemandAgents.allowCode }}
            - --allow-code
            {{- end }}
          env:
            {{- include "boostyard.agentEnv" . | trim | nindent 12 }}
{{- end }}
