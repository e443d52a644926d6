"""How a model is asked: templates, the fence round source text, validated replies."""
