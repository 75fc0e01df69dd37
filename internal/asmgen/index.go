package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

func csvIndex() {
	findBytes()
	listBits()
	makeViews(inlineMasks())
}

func findBytes() {
	TEXT("findAVX2", NOSPLIT, "func(text *byte, words int, wanted *byte, found *uint64)")
	text, words, wanted, found := param("text"), param("words"), param("wanted"), param("found")
	var needles [5]VecVirtual
	for i := range needles {
		needles[i] = YMM()
		VPBROADCASTB(Mem{Base: wanted, Disp: i}, needles[i])
	}
	Label("word")
	halves := [2]VecVirtual{YMM(), YMM()}
	for half, bytes := range halves {
		VMOVDQU(Mem{Base: text, Disp: 32 * half}, bytes)
	}
	for i, needle := range needles {
		low, high, equal := GP64(), GP64(), YMM()
		VPCMPEQB(halves[0], needle, equal)
		VPMOVMSKB(equal, low.As32())
		VPCMPEQB(halves[1], needle, equal)
		VPMOVMSKB(equal, high.As32())
		SHLQ(U8(32), high)
		ORQ(high, low)
		MOVQ(low, Mem{Base: found, Disp: 8 * i})
	}
	ADDQ(U8(64), text)
	ADDQ(U8(8*len(needles)), found)
	DECQ(words)
	JNZ(LabelRef("word"))
	VZEROUPPER()
	RET()
}

// listBits writes at least so many positions for each word, whether or not it
// has them, so that the inner loop nearly always runs equally often.
func listBits() {
	TEXT("listAVX2", NOSPLIT, "func(bitmap *uint64, words int, base uint64, least int, positions *uint32)")
	bitmap, words, base, least, positions := param("bitmap"), param("words"), param("base"), param("least"), param("positions")
	word, count, next, stop := GP64(), GP64(), GP64(), GP64()
	Label("word")
	MOVQ(Mem{Base: bitmap}, word)
	POPCNTQ(word, count)
	LEAQ(Mem{Base: positions, Index: count, Scale: 4}, next)
	CMPQ(count, least)
	CMOVQLT(least, count)
	LEAQ(Mem{Base: positions, Index: count, Scale: 4}, stop)
	Label("group")
	for i := range 4 {
		position := GP64()
		TZCNTQ(word, position)
		BLSRQ(word, word)
		ADDL(base.As32(), position.As32())
		MOVL(position.As32(), Mem{Base: positions, Disp: 4 * i})
	}
	ADDQ(U8(16), positions)
	CMPQ(positions, stop)
	JB(LabelRef("group"))
	MOVQ(next, positions)
	ADDQ(U8(8), bitmap)
	ADDQ(U8(64), base)
	DECQ(words)
	JNZ(LabelRef("word"))
	RET()
}

const maxInline = 12

// inlineMasks returns, for each length up to one more than maxInline, the bytes
// of a view that hold the value: all of it, or its first four.
func inlineMasks() Mem {
	masks := GLOBL("inlineMasks", RODATA|NOPTR)
	for length := range maxInline + 2 {
		kept := length
		if length > maxInline {
			kept = 4
		}
		DATA(16*length, U64((1<<(8*min(kept, 4))-1)<<32))
		DATA(16*length+8, U64(1<<(8*max(kept-4, 0))-1))
	}
	return masks
}

// makeViews branches on what surrounds a cell, which within one column is nearly
// always the same.
func makeViews(keep Mem) {
	TEXT("viewsAVX2", NOSPLIT, "func(text *byte, ends *uint32, stride int, views *uint64, rows int, skip uint64)")
	text, ends, stride, views, rows, skip := param("text"), param("ends"), param("stride"), param("views"), param("rows"), param("skip")
	masks, long := GP64(), GP64()
	LEAQ(keep, masks)
	MOVQ(U32(maxInline+1), long)

	Label("row")
	start, length, first := GP64(), GP64(), GP32()
	MOVL(Mem{Base: ends}, start.As32())
	MOVL(Mem{Base: ends, Disp: 4}, length.As32())
	INCQ(start)
	MOVBLZX(Mem{Base: text, Index: start, Scale: 1}, first)
	CMPL(first, skip.As32())
	JE(LabelRef("skip"))
	CMPL(first, U8('"'))
	JE(LabelRef("quoted"))
	Label("measure")
	SUBQ(start, length)
	JL(LabelRef("missing"))
	Label("store")
	Comment("The offset goes at byte 12 of a long view, and else under the length.")
	kept, offsetAt, view := GP64(), GP64(), XMM()
	MOVQ(length, kept)
	CMPQ(length, long)
	CMOVQCC(long, kept)
	LEAQ(Mem{Base: views, Disp: 12}, offsetAt)
	CMOVQCS(views, offsetAt)
	SHLQ(U8(4), kept)
	VMOVDQU(Mem{Base: text, Index: start, Scale: 1, Disp: -4}, view)
	VPAND(Mem{Base: masks, Index: kept, Scale: 1}, view, view)
	VMOVDQU(view, Mem{Base: views})
	MOVL(start.As32(), Mem{Base: offsetAt})
	MOVL(length.As32(), Mem{Base: views})
	LEAQ(Mem{Base: ends, Index: stride, Scale: 4}, ends)
	ADDQ(U8(16), views)
	DECQ(rows)
	JNZ(LabelRef("row"))
	RET()

	Label("skip")
	INCQ(start)
	CMPB(Mem{Base: text, Index: start, Scale: 1}, U8('"'))
	JNE(LabelRef("measure"))
	Label("quoted")
	INCQ(start)
	DECQ(length)
	SUBQ(start, length)
	JGE(LabelRef("store"))
	Label("missing")
	XORL(length.As32(), length.As32())
	JMP(LabelRef("store"))
}
