package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// lookUpViews is distinct.lookUpPortable. It is scalar code: the compiler runs
// out of registers in that loop, and doubles its length.
func lookUpViews() {
	const classByte, labelBits = 3, 0xff800000
	TEXT("lookUpBMI2", NOSPLIT, "func(slots *uint64, shift uint64, seeds *uint64, views *uint64, n int, classes *uint8, missed *uint16) (misses int)")
	slots, shift, seeds, views := param("slots"), param("shift"), param("seeds"), param("views")
	classes, missed := param("classes"), param("missed")
	row, misses, keyBits := GP64(), GP64(), GP64()
	XORL(row.As32(), row.As32())
	XORL(misses.As32(), misses.As32())
	MOVQ(U64(^uint64(labelBits)), keyBits)
	n, _ := Param("n").Resolve()

	Label("view")
	slot, head := GP64(), GP64()
	MOVQ(Mem{Base: views}, RDX)
	MOVQ(Mem{Base: views, Disp: 8}, slot)
	XORQ(Mem{Base: seeds}, RDX)
	XORQ(Mem{Base: seeds, Disp: 8}, slot)
	MULXQ(slot, slot, RDX)
	XORQ(RDX, slot)
	IMULQ(Mem{Base: seeds, Disp: 16}, slot)
	SHRXQ(shift, slot, slot)
	SHLQ(U8(4), slot)

	Comment("A slot that holds another view gives class zero, as a vacant one does.")
	class := GP32()
	MOVQ(Mem{Base: slots, Index: slot, Scale: 1}, head)
	MOVQ(Mem{Base: slots, Index: slot, Scale: 1, Disp: 8}, RDX)
	MOVBLZX(Mem{Base: slots, Index: slot, Scale: 1, Disp: classByte}, class)
	ANDQ(keyBits, head)
	XORQ(Mem{Base: views}, head)
	XORQ(Mem{Base: views, Disp: 8}, RDX)
	XORL(slot.As32(), slot.As32())
	ORQ(RDX, head)
	CMOVLNE(slot.As32(), class)
	MOVB(class.As8(), Mem{Base: classes, Index: row, Scale: 1})
	MOVW(row.As16(), Mem{Base: missed, Index: misses, Scale: 2})
	CMPL(class, U8(1))
	ADCQ(U8(0), misses)
	ADDQ(U8(16), views)
	INCQ(row)
	CMPQ(row, n.Addr)
	JL(LabelRef("view"))
	Store(misses, ReturnIndex(0))
	RET()
}
