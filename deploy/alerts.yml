# Prometheus's alert rules, for nodes that it scrapes as the job `cubematch`. See docs/reference/monitoring.md.

groups:
  - name: cubematch-nodes
    rules:
      - alert: CubematchDown
        expr: absent(cubematch_ready{job="cubematch"} == 1)
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: No node is ready, so nobody can play.
          action: Read a node's log. If the nodes are running, start or reach Redis.

      - alert: CubematchNodeDown
        expr: up{job="cubematch"} == 0
        for: 2m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} does not answer."
          action: Restart it. Its players have moved to the other nodes, if there are any.

      - alert: CubematchNodeNotReady
        expr: cubematch_ready == 0
        for: 2m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} can't reach the store."
          action: Look for `the store is unavailable` in its log, whose `cause` says why.

      - alert: CubematchNodeRestarting
        expr: changes(process_start_time_seconds{job="cubematch"}[15m]) > 3
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} keeps starting again."
          action: Read the end of its log before each start, and check the machine's free memory.

      - alert: CubematchNodeOverloaded
        expr: histogram_quantile(0.9, rate(cubematch_event_loop_lag_seconds_bucket[5m])) > 0.1
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} is short of CPU, and its players feel it."
          action: Add --workers or nodes, or move other work off that machine.

      - alert: CubematchNodeNearlyFull
        expr: cubematch_connections / cubematch_connections_limit > 0.8
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} has {{ $value | humanizePercentage }} of its sockets in use."
          action: Add --workers or nodes. If its log warned of `ulimit -n` at the start, raise that.

  - name: cubematch-store
    rules:
      - alert: CubematchChangesRefused
        expr: sum(rate(cubematch_refusals_total{code="unavailable"}[2m])) > 0
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: Players' requests keep failing, because the store does not take them.
          action: Check that Redis has memory and disk left, and that each master and replica is up.

      - alert: CubematchSlowStore
        expr: histogram_quantile(0.9, sum by (le) (rate(cubematch_commit_seconds_bucket[5m]))) > 0.1
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: One commit in ten takes over a tenth of a second.
          action: Unless a node is overloaded too, give Redis a faster disk or move it nearer to the nodes.

  - name: cubematch-game
    rules:
      - alert: CubematchSheddingWork
        expr: sum by (work) (rate(cubematch_shed_total{work=~"request|file|connection"}[5m])) > 1
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "Every second, at least one {{ $labels.work }} is turned away."
          action: Check --trusted-proxy. Then raise the limit by address for a school, or block a flooder at the proxy.

      - alert: CubematchWorkOverdue
        expr: histogram_quantile(0.9, sum by (le) (rate(cubematch_overdue_seconds_bucket[5m]))) > 10
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: Timers, bots' moves and results are over ten seconds late.
          action: After an outage, let the backlog clear. Otherwise add nodes, or speed the store up.

      - alert: CubematchJobCrashed
        expr: sum(increase(cubematch_failed_jobs_total{cause="bug"}[15m])) > 0
        labels: { severity: warning }
        annotations:
          summary: A bug has stopped a job, so a game or a party may be stuck.
          action: Report the traceback that follows `bug in a job` in the log. The job is tried again by itself.

      - alert: CubematchQueueStuck
        expr: sum(cubematch_players_queued) >= 30 and sum(rate(cubematch_queue_wait_seconds_count[2m])) == 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "{{ $value }} players are waiting for a quick match, and nobody is being paired."
          action: Look for `bug in the queue` in the logs, and restart the nodes one at a time.

      - alert: CubematchGamesLostOnTime
        expr: |
          sum(increase(cubematch_endings_total{reason="timeout"}[15m])) > 20
          and
          sum(rate(cubematch_endings_total{reason="timeout"}[15m])) > sum(rate(cubematch_endings_total[15m])) / 2
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Most games are being lost on time, so players may be cut off.
          action: Play a game from outside. Check the proxy, its certificate and its timeouts for WebSockets.

      - alert: CubematchNotificationsFailing
        expr: |
          sum(increase(cubematch_notifications_total{outcome=~"refused|failed"}[1h])) > 10
          and
          sum(rate(cubematch_notifications_total{outcome=~"refused|failed"}[1h])) > sum(rate(cubematch_notifications_total{outcome="sent"}[1h]))
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: Most notifications are not getting through.
          action: The log names the push service and its status. Check the nodes' outbound HTTPS, their clocks and --push-contact.
