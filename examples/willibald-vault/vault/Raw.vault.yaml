description: Keeps all that the webshop and the roadshow deliver.
datastore: DWH
variables:
  $g_Period: { type: int, default: 1 }
load_date: cast('2022-03-07', 'date') + 7 * $g_Period
delivery: $g_Period

sources:
  Kunde:
    file: '[$$Data]/willibald/webshop/p[$g_Period]/kunde.csv'
    format: Kunde
    snapshot: true
    keys: { Customer: KundeID, Club: VereinsPartnerID, Card: [Kreditkarte, KKFirma, GueltigBis] }
    optional: [Club, Card]
  Wohnort:
    file: '[$$Data]/willibald/webshop/p[$g_Period]/wohnort.csv'
    format: Wohnort
    snapshot: true
    keys: { Customer: KundeID }
  Lieferadresse:
    file: '[$$Data]/willibald/webshop/p[$g_Period]/lieferadresse.csv'
    format: Lieferadresse
    snapshot: true
    keys: { Address: LieferAdrID, Customer: KundeID }
  Vereinspartner:
    file: '[$$Data]/willibald/webshop/p[$g_Period]/vereinspartner.csv'
    format: Vereinspartner
    snapshot: true
    keys: { Club: VereinsPartnerID, Contact: KundeIDVerein }
  Produktkategorie:
    file: '[$$Data]/willibald/webshop/p[$g_Period]/produktkategorie.csv'
    format: Produktkategorie
    snapshot: true
    keys: { Category: KatID, Parent_Category: OberKatID }
    optional: [Parent_Category]
  Produkt:
    file: '[$$Data]/willibald/webshop/p[$g_Period]/produkt.csv'
    format: Produkt
    snapshot: true
    keys: { Product: ProduktID, Category: KatID }
  Lieferdienst:
    file: '[$$Data]/willibald/webshop/p[$g_Period]/lieferdienst.csv'
    format: Lieferdienst
    snapshot: true
    keys: { Carrier: LieferDienstID }
  Bestellung:
    file: '[$$Data]/willibald/webshop/p[$g_Period]/bestellung.csv'
    format: Bestellung
    snapshot: true
    keys: { Order: BestellungID, Customer: KundeID, Address: AllgLieferAdrID }
  Position:
    file: '[$$Data]/willibald/webshop/p[$g_Period]/position.csv'
    format: Position
    snapshot: true
    keys: { Order: BestellungID, Line: [BestellungID, PosID], Product: ProduktID, Address: SpezLieferAdrID }
    optional: [Address]
  Lieferung:
    file: '[$$Data]/willibald/webshop/p[$g_Period]/lieferung.csv'
    format: Lieferung
    snapshot: true
    keys: { Line: [BestellungID, PosID], Address: LieferAdrID, Carrier: LieferDienstID }
  Roadshow:
    description: One more day of sales.
    file: '[$$Data]/willibald/roadshow/p[$g_Period]/rs_bestellung.csv'
    format: Roadshow
    keys:
      Order: BestellungID
      Line: [BestellungID, ProduktID]
      Product: ProduktID
      Club: VereinsPartnerID
      Customer: KundeID
      Card: [Kreditkarte, KKFirma, GueltigBis]
    optional: [Customer, Card]
  Produkt_Typ:
    file: '[$$Data]/willibald/reference/p[$g_Period]/ref_produkt_typ.csv'
    format: Produkt_Typ
    when: $g_Period = 1 or file_exists('[$$Data]/willibald/reference/p[$g_Period]/ref_produkt_typ.csv')
  Termintreue:
    file: '[$$Data]/willibald/reference/p[$g_Period]/href_termintreue.csv'
    format: Termintreue
    snapshot: true
    when: $g_Period = 1 or file_exists('[$$Data]/willibald/reference/p[$g_Period]/href_termintreue.csv')

hubs:
  Customer: { key: { customer_id: int }, roles: [Contact], known_by: Customer_Details, point_in_time: true }
  Card:
    key: { card_number: varchar(30), company: varchar(30), expiry: varchar(10) }
    roles: [Held_Card]
  Address: { key: { address_id: int } }
  Club: { key: { club_id: varchar(30) }, known_by: Club_Discounts }
  Category: { key: { category_id: varchar(50) }, roles: [Parent_Category] }
  Product: { key: { product_id: int }, known_by: Product_Details }
  Carrier: { key: { carrier_id: int } }
  Order: { key: { order_id: varchar(20) }, point_in_time: true }
  Line:
    description: A roadshow line has no number, and goes by its product.
    key: { order_id: varchar(20), line_id: int }

links:
  Customer_Club: { hubs: [Customer, Club], from: Kunde, driving_key: Customer }
  Customer_Card: { hubs: [Customer, Card], from: Kunde }
  Address_Customer: { hubs: [Address, Customer], from: Lieferadresse }
  Club_Contact: { hubs: [Club, Contact], from: Vereinspartner, driving_key: Club }
  Category_Parent: { hubs: [Category, Parent_Category], from: Produktkategorie, driving_key: Category }
  Product_Category: { hubs: [Product, Category], from: Produkt, driving_key: Product }
  Order_Customer: { hubs: [Order, Customer, Address], from: Bestellung, driving_key: Order }
  Order_Line:
    description: The order is part of the line's key, so this never changes.
    hubs: [Order, Line]
    from: [Position, Roadshow]
  Line_Product: { hubs: [Line, Product, Address], from: Position, driving_key: Line }
  Delivery: { hubs: [Line, Address, Carrier], from: Lieferung, key: { delivered_on: LieferDatum } }
  Sale:
    description: With its day in the key, a sale counts also where the roadshow uses an order's number again.
    hubs: [Order, Line, Product, Club, Customer, Card]
    from: Roadshow
    key: { sold_on: Kaufdatum }

satellites:
  Customer_Details:
    of: Customer
    from: Kunde
    columns: { given_name: Vorname, family_name: Name, gender: Geschlecht, born_on: Geburtsdatum, phone: Telefon, mobile: Mobil, email: Email }
  Customer_Residences:
    of: Customer
    from: Wohnort
    key: { moved_in: Von }
    columns: { moved_out: Bis, street: Strasse, house_number: Hausnummer, addition: Adresszusatz, postcode: Plz, city: Ort, region: Land }
  Address_Details:
    of: Address
    from: Lieferadresse
    columns: { street: Strasse, house_number: Hausnummer, addition: Adresszusatz, postcode: Plz, city: Ort, region: Land }
  Club_Discounts: { of: Club, from: Vereinspartner, columns: { discount_1: Rabatt1, discount_2: Rabatt2, discount_3: Rabatt3 } }
  Category_Details: { of: Category, from: Produktkategorie, columns: { name: Name } }
  Product_Details:
    of: Product
    from: Produkt
    columns: { name: Bezeichnung, contents: Umfang, product_type: Typ, price: Preis, site: Pflanzort, spacing: Pflanzabstand }
  Carrier_Details:
    of: Carrier
    from: Lieferdienst
    columns: { name: Name, phone: Telefon, fax: Fax, email: Email, street: Strasse, house_number: Hausnummer, postcode: Plz, city: Ort, region: Land }
  Order_Details: { of: Order, from: Bestellung, columns: { ordered_on: Bestelldatum, requested_on: Wunschdatum, discount: Rabatt } }
  Line_Amounts: { of: Line, from: Position, columns: { quantity: Menge, price: Preis } }
  Sale_Amounts: { of: Sale, from: Roadshow, columns: { quantity: Menge, price: Preis, discount: Rabatt } }

  Customer_Tracking: { of: Customer, from: Kunde, tracking: true }
  Order_Tracking: { of: Order, from: Bestellung, tracking: true }
  Line_Tracking: { of: Line, from: Position, tracking: true }
  Customer_Club_Tracking: { of: Customer_Club, from: Kunde, tracking: true }
  Club_Contact_Tracking: { of: Club_Contact, from: Vereinspartner, tracking: true }
  Category_Parent_Tracking: { of: Category_Parent, from: Produktkategorie, tracking: true }
  Product_Category_Tracking: { of: Product_Category, from: Produkt, tracking: true }
  Order_Customer_Tracking: { of: Order_Customer, from: Bestellung, tracking: true }
  Line_Product_Tracking: { of: Line_Product, from: Position, tracking: true }
  Delivery_Tracking: { of: Delivery, from: Lieferung, tracking: true }

references:
  Product_Type: { from: Produkt_Typ, key: { product_type: Typ }, columns: { name: Bezeichnung } }
  Punctuality:
    description: A band has the days from its lower bound up to before its upper.
    from: Termintreue
    key: { days_from: Von }
    columns: { days_to: Bis, band: Bezeichnung, rating: Bewertung }
    history: true
