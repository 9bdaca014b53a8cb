"""Everything around `model.fit`: batches, the loss, callbacks, resuming and devices."""
