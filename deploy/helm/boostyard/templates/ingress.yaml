{{- $ingress := .Values.ingress }}
{{- if $ingress.enabled }}
{{- $host := required "set ingress.host" $ingress.host | quote }}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: {{ include "boostyard.name" . }}
  labels:
    {{- include "boostyard.labels" (list . "service") | nindent 4 }}
  annotations: {{ toJson $ingress.annotations }}
spec:
  {{- with $ingress.className }}
  ingressClassName: {{ . }}
  {{- end }}
  {{- with $ingress.tlsSecret }}
  tls:
    - {hosts: [{{ $host }}], secretName: {{ . }}}
  {{- end }}
  rules:
    - host: {{ $host }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service: {name: {{ include "boostyard.name" . }}, port: {name: http}}
{{- end }}
