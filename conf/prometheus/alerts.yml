# Alert rules for Weir's jobs. Name this file under rule_files, and fit the thresholds to your waits.
groups:
  - name: weir
    rules:
      - alert: WeirLagging
        # A healthy job is behind by its total delay, which `weir check` prints.
        expr: max by (job_name) (flink_taskmanager_job_task_operator_weir_watermarkLag) > 15 * 60 * 1000
        for: 10m
        annotations:
          summary: "Event time in {{ $labels.job_name }} is over 15 minutes behind the clock"
      - alert: WeirLateRows
        expr: |
          sum by (job_name, input) (rate(flink_taskmanager_job_task_operator_weir_input_late[15m]))
            > 0.01 * sum by (job_name, input) (rate(flink_taskmanager_job_task_operator_weir_input_read[15m]))
          or
          sum by (job_name, step) (rate(flink_taskmanager_job_task_operator_weir_step_late[15m]))
            > 0.01 * sum by (job_name, step) (rate(flink_taskmanager_job_task_operator_weir_step_read[15m]))
        for: 15m
        annotations:
          summary: "Over 1% of {{ $labels.input }}{{ $labels.step }} is late in {{ $labels.job_name }}; try weir advise"
      - alert: WeirRejectedRows
        expr: |
          sum by (job_name, input) (increase(flink_taskmanager_job_task_operator_weir_input_rejected[15m])) > 0
          or
          sum by (job_name, step) (increase(flink_taskmanager_job_task_operator_weir_step_rejected[15m])) > 0
        annotations:
          summary: "{{ $labels.job_name }} rejects rows of {{ $labels.input }}{{ $labels.step }}; its rejected output says why"
