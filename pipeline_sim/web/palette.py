"""The colours of files, classes and series."""

# Okabe and Ito's colours, then two of Paul Tol's: told apart with any common colour blindness, on light or dark.
PALETTE = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#f0e442", "#999999", "#882255", "#999933")
