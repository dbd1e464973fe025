# docker/revenue.yaml in application mode, for the Flink Kubernetes Operator. It needs the image of
# docker/Dockerfile, a ReadWriteMany claim named weir-state, and a secret named weir with a password.
apiVersion: flink.apache.org/v1beta1
kind: FlinkDeployment
metadata:
  name: revenue-by-country
spec:
  image: weir:0.1.0
  flinkVersion: v2_2
  serviceAccount: flink
  flinkConfiguration:
    taskmanager.numberOfTaskSlots: "2"
    execution.checkpointing.dir: file:///state/checkpoints
    execution.checkpointing.savepoint-dir: file:///state/savepoints
    high-availability.type: kubernetes
    high-availability.storageDir: file:///state/ha
    metrics.reporter.prometheus.factory.class: org.apache.flink.metrics.prometheus.PrometheusReporterFactory
  jobManager:
    resource: {memory: 1600m, cpu: 1}
  taskManager:
    resource: {memory: 4096m, cpu: 2}
  podTemplate:
    spec:
      securityContext: {fsGroup: 9999}
      containers:
        - name: flink-main-container
          env:
            - name: PGPASSWORD
              valueFrom:
                secretKeyRef: {name: weir, key: password}
          volumeMounts:
            - {name: state, mountPath: /state}
      volumes:
        - name: state
          persistentVolumeClaim: {claimName: weir-state}
  job:
    jarURI: local:///opt/flink/lib/weir-jobs.jar
    entryClass: dev.weir.cli.ClusterMain
    args: [/opt/weir/revenue.yaml]
    parallelism: 2
    upgradeMode: savepoint
