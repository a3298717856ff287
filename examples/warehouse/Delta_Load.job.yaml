description: Loads what has changed since the stored time mark.
variables:
  $g_Since: datetime
  $g_Until: { type: datetime, default: sysdate() }
steps:
  - script: |
      $g_Since = lookup(DWH.etl.time_mark, loaded_until, null, 'NO_CACHE', area, 'sales');
      if ($g_Since is null) raise_exception('There is no time mark. Run Initial_Load first.');
      if ($g_Until < $g_Since) raise_exception('The warehouse is already loaded up to [$g_Since].');
  - run: Load_Period
schedules:
  Nightly: { cron: 30 2 * * *, time_zone: Europe/London, retries: 2, retry_after: 10m, late_after: 2h }
notify:
  - { on: [failure, late], email: "[$$Operators]" }
