// The speaker's view.
