package poller

// This file serves illumos too. The evport back end has run only on the model
// kernel, so the default is select, whose code has also run on a real one.
var backends = []backend{{"select", newSelect}, {"evport", newEvport}}
