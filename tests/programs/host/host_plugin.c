// Built twice, under two names. Loaded in turn, the two get the same address.
void PLUGIN_FUNCTION(void) { }
