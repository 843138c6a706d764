from django.contrib import admin
from django.http import HttpRequest, JsonResponse
from django.urls import path

from .models import Customer, Order

admin.site.register(
    Customer,
    list_display=["name", "email", "city", "active"],
    list_filter=["active", "city"],
    search_fields=["name", "email"],
    ordering=["name"],
)
admin.site.register(
    Order,
    list_display=["reference", "customer", "status", "due", "total"],
    list_filter=["status"],
    search_fields=["reference"],
    autocomplete_fields=["customer"],
)


def data(_: HttpRequest) -> JsonResponse:
    """What the database holds, for checking a job."""
    orders = Order.objects.values("reference", "customer__name", "status", "due", "total")
    return JsonResponse({"customers": list(Customer.objects.values()), "orders": list(orders)})


urlpatterns = [path("admin/", admin.site.urls), path("data", data)]
