description: Which region is this postal code in?
run: Find_Region
