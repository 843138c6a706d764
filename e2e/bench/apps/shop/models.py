from django.db import models


class Customer(models.Model):
    name = models.CharField(max_length=80)
    email = models.EmailField()
    city = models.CharField(max_length=40)
    active = models.BooleanField(default=True)

    def __str__(self) -> str:
        return self.name


class Order(models.Model):
    reference = models.CharField(max_length=20, unique=True)
    customer = models.ForeignKey(Customer, models.CASCADE)
    status = models.CharField(max_length=10, choices=[(s, s.title()) for s in ["new", "paid", "shipped"]], default="new")
    due = models.DateField()
    total = models.DecimalField(max_digits=8, decimal_places=2)
    notes = models.TextField(blank=True)

    def __str__(self) -> str:
        return self.reference
