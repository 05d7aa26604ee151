# Korean. src/engine/conversation/language-schema.ts explains each list.
matters: 임신 연봉 퇴사 이혼 우울증 진단 수술 당뇨 공황 장애 월급 대출 빚 파산 해고 이직 불륜 전과
advising: 어떻게 방법 나요
valueCues: 비밀번호 계좌
firstPerson: 저는 제가 나는 내가 저희
surnames: 김 이 박 최 정 강 조 윤 장 임 한 오 서 신 권 황 안 송 류 홍
beforeName: 저는 이름은 남편 아내 아들 딸 팀장
