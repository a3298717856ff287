description: Gives 11/14 for the Nov 14 that a spreadsheet has made of it.
parameters: { $Expiry: varchar }
returns: varchar
variables: { $At: int }
script: |
  $At = index('Jan Feb Mrz Apr Mai Jun Jul Aug Sep Okt Nov Dez ', substr($Expiry, 1, 4));
  if ($At is null or length($Expiry) != 6) return $Expiry;
  return to_char(($At + 3) / 4, '00') || '/' || substr($Expiry, 5);
