"""The API's addresses."""

from django.urls import include, path
from drf_spectacular.views import SpectacularJSONAPIView
from rest_framework.routers import SimpleRouter

from studyapp.api import views
from studyapp.api.base import not_found
from studyapp.api.tokens import token_page

router = SimpleRouter(use_regex_path=False)
router.register("studies", views.Studies, "study")
router.register("trials", views.Trials, "trial")
router.register("runs", views.Runs, "run")

app_name = "api"
urlpatterns = [
    path("v1/", include(router.urls)),
    path("v1/schema/", SpectacularJSONAPIView.as_view(), name="schema"),
    path("v1/<path:rest>/", not_found, name="not_found"),
    path("token/", token_page, name="token"),
]
