#ifndef POSTAGE_H
#define POSTAGE_H

// The price of a parcel, in cents. Throws unless it weighs something.
int postage(int grams, bool abroad, bool express);

#endif
