# Runs `boostyard node` on each pod of a TrainJob, with no Boostyard service. See docs/guides/deploy.md.
# Needs Kubeflow Trainer 2.2 or later.
apiVersion: trainer.kubeflow.org/v1alpha1
kind: ClusterTrainingRuntime
metadata:
  name: boostyard
  labels:
    trainer.kubeflow.org/framework: boostyard
spec:
  mlPolicy:
    numNodes: 1
    # This policy injects the DMLC_* variables.
    xgboost: {}
  template:
    spec:
      # A gang cannot take a member back, so a lost pod starts all of them again.
      failurePolicy:
        maxRestarts: 3
      network:
        publishNotReadyAddresses: true
      replicatedJobs:
        - name: node
          template:
            metadata:
              labels:
                trainer.kubeflow.org/trainjob-ancestor-step: trainer
            spec:
              backoffLimit: 0
              template:
                spec:
                  restartPolicy: Never
                  enableServiceLinks: false
                  securityContext:
                    runAsNonRoot: true
                    # Lets the node write its model to a new volume, whose files are then regrouped only once.
                    fsGroup: 10001
                    fsGroupChangePolicy: OnRootMismatch
                    seccompProfile: {type: RuntimeDefault}
                  containers:
                    - name: node
                      image: boostyard:0.1.0
                      command: [boostyard, node]
                      env:
                        - name: BOOSTYARD_GANG_SECRET
                          valueFrom:
                            secretKeyRef: {name: boostyard-gang, key: secret}
                      terminationMessagePolicy: FallbackToLogsOnError
                      securityContext:
                        allowPrivilegeEscalation: false
                        capabilities: {drop: [ALL]}
