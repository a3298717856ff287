function: date_key
cases:
  - { with: [2025-03-01 23:59:59], returns: 20250301 }
  - { with: [null], returns: null }
