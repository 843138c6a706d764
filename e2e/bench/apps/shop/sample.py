"""Fills the database with made-up rows."""

from itertools import product

from django.contrib.auth.models import User

from .models import Customer, Order

User.objects.create_superuser("agent", password="bench-password-1")
trades = "Amber Birch Cedar Delta Ember Fjord Grove Harbor Indigo Juniper Kelp Lumen Maple Nimbus Onyx".split()
kinds = "Bakery Books Cycles Dairy Foods Garden Motors Paints Prints Tools".split()
cities = ["Lima", "Oslo", "Porto", "Quito"]
for n, (trade, kind) in enumerate(product(trades, kinds)):
    customer = Customer.objects.create(
        name=f"{trade} {kind}", email=f"{kind}@{trade}.example".lower(), city=cities[n % 4], active=n % 7 > 0
    )
    Order.objects.create(
        reference=f"A-{1000 + n}", customer=customer, status=["new", "paid"][n % 2], due="2030-01-15", total=10 + n
    )
