"""The judgements and stages of synthesis that need a model."""
