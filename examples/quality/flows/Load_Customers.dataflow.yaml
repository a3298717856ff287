description: Keeps every delivered row with its cleansed parts, and one best row for each person.
steps:
  Delivered: { type: source, file: '[$$Data]/customers_[$g_Delivery].csv', format: Customer }
  Cleansed:
    type: data_cleanse
    from: Delivered
    fields:
      name: { value: name, as: person }
      firm: { value: firm, as: firm }
      email: { value: email, as: email }
      phone: { value: phone, as: phone, country: country }
      street: { value: street, as: street }
      born: { value: born, as: date, order: dmy }
  Matched:
    type: match
    from: Cleansed
    blocks:
      Birthday: [born_standard]
      Sound: [country, "nvl(soundex(name_family), name_family)"]
    compare:
      Family: { value: name_family, by: similarity, weight: 3, at_least: 60 }
      Given: { value: name_given, by: phonetic, weight: 2 }
      Street: { value: street_name, by: similarity, weight: 2 }
      Born: { value: born_standard, weight: 3 }
    threshold: 85
    best: [updated desc]
    best_values: { email_standard: [], phone_standard: [] }
  Load_All: { type: target, from: Matched, table: DWH.customer, mode: recreate }
  Golden:
    type: query
    from: Matched.best
    select: { id, name: name_standard, email: email_standard, phone: phone_standard, street: street_standard }
  Load_Golden: { type: target, from: Golden, table: DWH.person, mode: recreate }
