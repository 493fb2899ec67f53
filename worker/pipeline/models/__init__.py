"""The pretrained models. Only `roles` and `choice` can be imported without torch."""
