from django.urls import path

from studyapp.dashboards.gaze import views as gaze
from studyapp.dashboards.replay import views

urlpatterns = [
    path("trials/", views.trials, name="trials"),
    path("trials/<int:pk>/", views.trial, name="trial"),
    path("heat-maps/", views.heat_maps, name="heat_maps"),
    path("predicted-gaze/", gaze.predicted_gaze, name="predicted_gaze"),
    path("predicted-gaze/new/", gaze.choose_model, name="predict_gaze"),
]
