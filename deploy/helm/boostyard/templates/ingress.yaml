{{- $ingress := .Values.ingress }}
{{- if $ingress.enabled }}
{{- if not (or $ingress.tlsSecret .Values.behindTlsProxy) }}
{{- fail "an ingress without TLS sends tokens as plain text; set ingress.tlsSecret, or behindTlsProxy if TLS ends elsewhere" }}
{{- end }}
{{- $name := include "boostyard.name" . }}
{{- $routes := list (dict "name" $name "host" (required "set ingress.host" $ingress.host) "port" "http" "annotations" $ingress.annotations) }}
{{- /* Controllers choose the backend's protocol for a whole Ingress, so gRPC has its own. */}}
{{- with $ingress.grpcHost }}
{{- $routes = append $routes (dict "name" (printf "%s-grpc" $name) "host" . "port" "grpc" "annotations" $ingress.grpcAnnotations) }}
{{- end }}
{{- range $route := $routes }}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: {{ $route.name }}
  labels:
    {{- include "boostyard.labels" (list $ "service") | nindent 4 }}
  annotations: {{ toJson $route.annotations }}
spec:
  {{- with $ingress.className }}
  ingressClassName: {{ . }}
  {{- end }}
  {{- with $ingress.tlsSecret }}
  tls:
    - {hosts: [{{ quote $route.host }}], secretName: {{ . }}}
  {{- end }}
  rules:
    - host: {{ quote $route.host }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service: {name: {{ $name }}, port: {name: {{ $route.port }}}}
{{- end }}
{{- end }}
