description: Flattens both files again, with a row for each line, and one for an order without lines.
steps:
  Xml: { type: source, file: out/orders.xml, format: Order_Xml }
  Json: { type: source, file: out/orders.json, format: Order_Json }
  From_Xml: { type: unnest, from: Xml, columns: [customer, lines] }
  From_Json: { type: unnest, from: Json, columns: [customer, lines] }
  Xml_Sheet: { type: target, from: From_Xml, file: out/from_xml.xlsx }
  Json_Sheet: { type: target, from: From_Json, file: out/from_json.xlsx }
