description: The key of a day in dim_date, such as 20250301.
parameters: { $p_Day: datetime }
returns: int
script: return year($p_Day) * 10000 + month($p_Day) * 100 + day_in_month($p_Day);
