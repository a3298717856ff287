steps:
  Request: { type: source, message: Place, sample: data/request.json }
  Regions: { type: source, table: DWH.regions }
  Found:
    type: lookup
    from: Request
    reference: Regions
    on: postal_code between first_code and last_code
    add: { region: Regions.region }
  Reply: { type: target, from: Found, message: Place_Region }
