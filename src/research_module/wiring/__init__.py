"""The one place that picks models, back ends and steps."""
