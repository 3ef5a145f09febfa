{{- $name := include "boostyard.name" . }}
{{- $labels := include "boostyard.labels" (list . "service") }}
{{- $service := deepCopy .Values.service }}
{{- $env := dict
      "BOOSTYARD_BIND" "0.0.0.0"
      "BOOSTYARD_BEHIND_TLS_PROXY" true
      "BOOSTYARD_PORT" $service.port
      "BOOSTYARD_GRPC_PORT" $service.grpcPort
      "BOOSTYARD_BLOBS" (required "set s3.blobs, such as s3://bucket/boostyard" .Values.s3.blobs)
      "BOOSTYARD_S3_ENDPOINT" .Values.s3.endpoint
      "BOOSTYARD_S3_REGION" .Values.s3.region
      "BOOSTYARD_JAVA_OPTS" "-XX:MaxRAMPercentage=65 -XX:MaxDirectMemorySize=256m" }}
{{- if and (ne $service.type "ClusterIP") (not .Values.behindTlsProxy) }}
{{- fail "this service.type sends tokens out of the cluster as plain text; use the ingress, or set behindTlsProxy if a load balancer ends TLS" }}
{{- end }}
{{- if and .Values.ingress.enabled .Values.ingress.grpcHost }}
{{- $_ := set $env "BOOSTYARD_PROXY_GRPC_URL" (printf "https://%s" .Values.ingress.grpcHost) }}
{{- end }}
{{- if .Values.onDemandAgents.enabled }}
{{- $_ := set $env "BOOSTYARD_KUBERNETES_TEMPLATE" "/etc/boostyard/agents.yaml" }}
{{- $_ = set $env "BOOSTYARD_KUBERNETES_BY_DEFAULT" .Values.onDemandAgents.default }}
{{- $_ = set $service "volumes" (append $service.volumes (dict "name" "agents" "configMap" (dict "name" $name))) }}
{{- $_ = set $service "volumeMounts" (append $service.volumeMounts (dict "name" "agents" "mountPath" "/etc/boostyard")) }}
{{- end }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ $name }}
  labels: {{- $labels | nindent 4 }}
automountServiceAccountToken: {{ .Values.onDemandAgents.enabled }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ $name }}
  labels: {{- $labels | nindent 4 }}
spec:
  type: {{ $service.type }}
  selector: {{- $labels | nindent 4 }}
  ports:
    - {name: http, port: {{ $service.port }}, targetPort: http}
    - {name: grpc, port: {{ $service.grpcPort }}, targetPort: grpc, appProtocol: kubernetes.io/h2c}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $name }}
  labels: {{- $labels | nindent 4 }}
spec:
  replicas: {{ $service.replicas }}
  # A new release migrates the database, which no replica of the old one may still use.
  strategy: {type: Recreate}
  selector:
    matchLabels: {{- $labels | nindent 6 }}
  template:
    metadata:
      labels: {{- $labels | nindent 8 }}
      annotations:
        # These are read only at a start, so a change must replace the pods.
        checksum/settings: {{ list (include "boostyard.agentJob" .) .Values.database .Values.s3 | toJson | sha256sum }}
    spec:
      serviceAccountName: {{ $name }}
      {{- include "boostyard.pod" (list . $service) | nindent 6 }}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- $labels | nindent 14 }}
      containers:
        - name: service
          {{- include "boostyard.container" (list . $service) | nindent 10 }}
          args: [serve, --no-agent]
          envFrom:
            - secretRef: {name: {{ include "boostyard.secret" . }}}
          env: {{- include "boostyard.env" (mergeOverwrite $env $service.env) | trim | nindent 12 }}
          ports:
            - {name: http, containerPort: {{ $service.port }}}
            - {name: grpc, containerPort: {{ $service.grpcPort }}}
          resources: {{ toJson $service.resources }}
          startupProbe:
            httpGet: {path: /actuator/health/liveness, port: http}
            periodSeconds: 2
            failureThreshold: 150
          livenessProbe:
            httpGet: {path: /actuator/health/liveness, port: http}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /actuator/health/readiness, port: http}
            periodSeconds: 1
            timeoutSeconds: 5
            failureThreshold: 15
{{- if gt (int $service.replicas) 1 }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ $name }}
  labels: {{- $labels | nindent 4 }}
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {{- $labels | nindent 6 }}
{{- end }}
