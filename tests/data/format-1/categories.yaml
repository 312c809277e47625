Starters: soup, salad
People:
  description: those who serve
  examples: [waiter, host]
Bill:
