{{- if .Values.onDemandAgents.enabled }}
{{- $name := include "boostyard.name" . }}
{{- $labels := include "boostyard.labels" (list . "service") }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ $name }}
  labels: {{- $labels | nindent 4 }}
data:
  agents.yaml: |
    {{- include "boostyard.agentJob" . | nindent 4 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: {{ $name }}
  namespace: {{ include "boostyard.agentNamespace" . }}
  labels: {{- $labels | nindent 4 }}
rules:
  - {apiGroups: [batch], resources: [jobs], verbs: [list, create, delete]}
  - {apiGroups: [""], resources: [pods, events], verbs: [list]}
  # A job's token. It goes with its Job, so the service never reads or deletes a Secret.
  - {apiGroups: [""], resources: [secrets], verbs: [create]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: {{ $name }}
  namespace: {{ include "boostyard.agentNamespace" . }}
  labels: {{- $labels | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ $name }}}
subjects:
  - {kind: ServiceAccount, name: {{ $name }}, namespace: {{ .Release.Namespace }}}
{{- end }}
