# Trains on 3 pods. The claim named data holds churn.csv, and gets model.json.
apiVersion: trainer.kubeflow.org/v1alpha1
kind: TrainJob
metadata:
  name: churn
spec:
  runtimeRef:
    name: boostyard
  trainer:
    numNodes: 3
    args: [/data/churn.csv, --label=churned, --ignore=customer_id, --out=/data/model.json]
    resourcesPerNode:
      limits: {cpu: "2", memory: 2Gi}
  runtimePatches:
    - manager: example.com/data
      trainingRuntimeSpec:
        template:
          spec:
            replicatedJobs:
              - name: node
                template:
                  spec:
                    template:
                      spec:
                        volumes:
                          - name: data
                            persistentVolumeClaim: {claimName: data}
                        containers:
                          - name: node
                            volumeMounts:
                              - {name: data, mountPath: /data}
