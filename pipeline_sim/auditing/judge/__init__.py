"""From recorded passes to the table of deliveries, by working out which passes train and which record is which."""
