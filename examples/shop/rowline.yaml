version: 1
description: A bicycle shop's orders, from CSV files to a revenue table. All of its data is made up.
parameters:
  $$Inbox: data
  $$Outbox: out
