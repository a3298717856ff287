description: Some fields of a batch master. Import the parser file of your own system for all of them, or for flat files.
type: idoc
syntax: xml
control:
  IDOCTYP: BATMAS03
  MESTYP: BATMAS
  MANDT: '100'
  SNDPOR: ROWLINE
  SNDPRT: LS
  SNDPRN: DWH
  RCVPOR: SAPERP
  RCVPRT: LS
  RCVPRN: ERPCLNT100
columns:
  E1BATMAS:
    columns:
      MATERIAL: varchar(18)
      BATCH: varchar(10)
      PLANT: varchar(4)
      E1BPBATCHATT:
        columns:
          EXPIRYDATE: date
          PROD_DATE: date
