{{- if not .Values.existingSecret }}
{{- $before := (lookup "v1" "Secret" .Release.Namespace (include "boostyard.name" .)).data | default dict }}
apiVersion: v1
kind: Secret
metadata:
  name: {{ include "boostyard.name" . }}
  labels:
    {{- include "boostyard.labels" (list . "service") | nindent 4 }}
data:
  BOOSTYARD_DB_URL: {{ required "set database.url, or existingSecret" .Values.database.url | b64enc }}
  BOOSTYARD_S3_ACCESS_KEY: {{ .Values.s3.accessKey | b64enc | quote }}
  BOOSTYARD_S3_SECRET_KEY: {{ .Values.s3.secretKey | b64enc | quote }}
  {{- range list "BOOSTYARD_ADMIN_TOKEN" "BOOSTYARD_AGENT_TOKEN" }}
  {{ . }}: {{ get $before . | default (printf "by_%s" (randAlphaNum 48) | b64enc) }}
  {{- end }}
{{- end }}
