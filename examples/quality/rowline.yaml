version: 1
description: Profiles, cleanses, matches and scores three deliveries of invented customers.
parameters:
  $$Data: data
