{{- $agents := .Values.standingAgents }}
{{- if $agents.replicas }}
{{- $labels := include "boostyard.labels" (list . "standing-agent") }}
{{- $memoryMi := mul $agents.memoryGi 1024 }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "boostyard.name" . }}-agent
  labels: {{- $labels | nindent 4 }}
spec:
  replicas: {{ $agents.replicas }}
  selector:
    matchLabels: {{- $labels | nindent 6 }}
  template:
    metadata:
      labels: {{- $labels | nindent 8 }}
    spec:
      {{- include "boostyard.agentPod" . | nindent 6 }}
            - --name=$(POD_NAME)
            - --cpu={{ $agents.cpu }}
            - --memory={{ $memoryMi }}Mi
            {{- range $key, $value := $agents.labels }}
            - {{ printf "--label=%s=%v" $key $value | quote }}
            {{- end }}
          env:
            {{- include "boostyard.agentEnv" . | trim | nindent 12 }}
            - name: POD_NAME
              valueFrom:
                fieldRef: {fieldPath: metadata.name}
            - name: BOOSTYARD_TOKEN
              valueFrom:
                secretKeyRef: {name: {{ include "boostyard.secret" . }}, key: BOOSTYARD_AGENT_TOKEN}
          resources:
            limits:
              cpu: {{ $agents.cpu | quote }}
              # The agent's own, beside what it offers to nodes.
              memory: {{ add $memoryMi 256 }}Mi
              {{- with $agents.gpus }}
              nvidia.com/gpu: {{ . }}
              {{- end }}
{{- end }}
