description: Keeps what the business rules have found at each delivery.
datastore: DWH
uses: Raw
variables:
  $g_Period: { type: int, default: 1 }
load_date: cast('2022-03-07', 'date') + 7 * $g_Period
delivery: $g_Period

sources:
  Club_Orders:
    table: DWH.rule_club_order
    keys: { Order: order_id, Club: club_id }
    optional: [Club]
  Same_Cards:
    table: DWH.rule_same_card
    keys: { Card: [card_number, company, expiry], Held_Card: [card_number, company, held_expiry] }
    optional: [Held_Card]

links:
  Order_Club: { hubs: [Order, Club], from: Club_Orders, driving_key: Order }
  Same_Card:
    description: A same-as link from a card as the roadshow has spelt it to the one that a customer holds.
    hubs: [Card, Held_Card]
    from: Same_Cards
    driving_key: Card

satellites:
  Order_Club_Tracking: { of: Order_Club, from: Club_Orders, tracking: true }
  Same_Card_Tracking: { of: Same_Card, from: Same_Cards, tracking: true }
