package main

type operatorCommands struct{}

func (n *node) addGauges() error { return nil }
