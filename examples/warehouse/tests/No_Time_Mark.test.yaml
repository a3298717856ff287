run: Delta_Load
expect:
  error: Run Initial_Load first
