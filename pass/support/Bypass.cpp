// Lets control pass round a call.

#include "support/Bypass.h"

using namespace llvm;

namespace covpath::pass {

void runOnlyIf(Value *runs, Instruction &first, CallBase &call) {
  BasicBlock *head = first.getParent();
  auto *invoke = dyn_cast<InvokeInst>(&call);
  BasicBlock *after = invoke ? invoke->getNormalDest()
                             : head->splitBasicBlock(call.getNextNode());
  BasicBlock *own = head->splitBasicBlock(&first);
  for (PHINode &phi : after->phis())
    phi.addIncoming(phi.getIncomingValueForBlock(own), head);
  Instruction *jump = head->getTerminator();
  IRBuilder<>(jump).CreateCondBr(runs, own, after);
  jump->eraseFromParent();
}

} // namespace covpath::pass
