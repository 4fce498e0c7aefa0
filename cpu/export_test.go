package cpu

// Entries returns the number of places at which a replay goes into native code.
func (c *Core) Entries() int { return c.engine.Entries() }
