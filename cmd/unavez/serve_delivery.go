package main

type sunatFlags struct{}

func (n *node) addDelivery() error { return nil }
