package main

type mailFlags struct{}

func (n *node) addNotifications() error { return nil }
